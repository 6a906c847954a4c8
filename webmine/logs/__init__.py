"""From text to requests (`reading`), and from requests to page views (`cleaning`)."""

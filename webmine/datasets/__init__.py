"""Where sessions come from: your logs, named public logs, or the simulated department."""

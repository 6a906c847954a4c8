// What the book's pages can do beyond Jupyter: sort a table, enlarge a figure, close the contents drawer.

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const rows = [...body.rows];
  const shown = rows.filter(row => !row.hidden).length;
  const numeric = header.classList.contains("wm-number");
  const sign = header.ariaSort === "ascending" || (!header.ariaSort && numeric) ? -1 : 1;
  const text = row => row.cells[header.cellIndex].textContent;
  const value = row => parseFloat(text(row).replaceAll(",", ""));
  rows.sort((a, b) =>
    numeric
      ? isNaN(value(a)) - isNaN(value(b)) || sign * (value(a) - value(b))
      : sign * text(a).localeCompare(text(b), "en", { numeric: true }),
  );
  rows.forEach((row, i) => (row.hidden = i >= shown));
  body.append(...rows);
  for (const other of header.parentNode.children) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
}

function enlarge(image) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.className = "wm-enlarged";
  dialog.append(Object.assign(document.createElement("button"), { textContent: "Close" }));
  dialog.append(Object.assign(new Image(), { src: image.src, alt: image.alt }));
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
}

function markScrolling(box) {
  box.classList.toggle("wm-overflows", box.scrollWidth > box.clientWidth + 1);
}

document.addEventListener("DOMContentLoaded", () => {
  for (const header of document.querySelectorAll(".wm th")) {
    const button = document.createElement("button");
    button.title = "Sort by this column";
    button.append(...header.childNodes);
    button.onclick = () => sortBy(header);
    header.append(button);
  }
  for (const image of document.querySelectorAll(".wm picture img")) {
    image.tabIndex = 0;
    image.onclick = () => enlarge(image);
    image.onkeyup = event => event.key === "Enter" && enlarge(image);
  }
  for (const cell of document.querySelectorAll("table.table td")) {
    cell.classList.toggle("wm-sentence", cell.textContent.length > 24);
  }
  const watcher = new ResizeObserver(changes => changes.forEach(change => markScrolling(change.target)));
  for (const box of document.querySelectorAll(".wm-scroll, .wm-wide, .pst-scrollable-table-container")) {
    watcher.observe(box);
  }
  document.addEventListener("click", event => {
    if (event.target.closest("a")) event.target.closest("dialog")?.close();
  });
});

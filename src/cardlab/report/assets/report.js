"use strict";

// A tooltip needs a mouse, so a cell's detail is also written under its heatmap.
function showDetail(event) {
  if (event.target.title) {
    event.currentTarget.parentElement.nextElementSibling.textContent = event.target.title;
  }
}

for (const heatmap of document.querySelectorAll(".heatmap")) {
  heatmap.addEventListener("pointerover", showDetail);
  heatmap.addEventListener("click", showDetail);
}

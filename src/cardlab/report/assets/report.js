"use strict";

// A tooltip needs a mouse, so a cell's detail is also written under the heatmap.
const heatmap = document.querySelector(".heatmap");

function showDetail(event) {
  if (event.target.title) {
    document.getElementById("pair").textContent = event.target.title;
  }
}

if (heatmap) {
  heatmap.addEventListener("pointerover", showDetail);
  heatmap.addEventListener("click", showDetail);
}

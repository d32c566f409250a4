// Opens the deck at the place that its address names.

function start() {
  listen();
  window.addEventListener("hashchange", openAddress);
  openAddress();
  new ResizeObserver(fitPicture).observe(element("stage"));
  copyEveryFrame();
}

element("fullscreen").hidden = !document.fullscreenEnabled;
element("mute").hidden = !narrated;
element("has-sound").hidden = !narrated;
// The picture's own numbers are too small on a phone. small.css has the same sizes.
openNumbers(matchMedia("(max-width: 700px) and (min-height: 500px)").matches);
film.addEventListener("loadedmetadata", start, { once: true });
loadFilm();

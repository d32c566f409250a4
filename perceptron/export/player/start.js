// Opens the deck at the place that its address names.

function start() {
  // A wide picture's own numbers are too small on a phone. small.css has the same sizes.
  const isPhone = matchMedia("(max-width: 700px) and (min-height: 500px)").matches;
  openNumbers(isPhone && film.videoWidth > film.videoHeight);
  listen();
  // By the time of the event, the deck may have written its old place over the new address.
  window.addEventListener("hashchange", ({ newURL }) => openAddress(newURL));
  openAddress(location.href);
  new ResizeObserver(fitPicture).observe(element("stage"));
  copyEveryFrame();
}

element("fullscreen").hidden = !document.fullscreenEnabled;
element("mute").hidden = !narrated;
element("has-sound").hidden = !narrated;
film.addEventListener("loadedmetadata", start, { once: true });
loadFilm();

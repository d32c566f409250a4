// Says where the deck is: in the caption, the counter and the buttons, and to a screen reader.

function counterAt(frame) {
  const index = slideAt(frame);
  const from = frame < slides[index].main && index > 0 ? `${index} → ` : "";
  return `${from}${index + 1} / ${slides.length}`;
}

function describe(frame) {
  const { sheet, notice } = numbersAt(frame);
  const slide = say("slide", { slide: slideAt(frame) + 1, slides: slides.length });
  return [slide, ...headingsOf(sheet), notice || covering(beats, frame).caption].filter(Boolean).join(". ");
}

function showPlayButton() {
  const idle = arrival.paused === undefined ? "play" : "resume";
  const label = say(isPlaying() ? "pause" : idle);
  setText(element("play").querySelector("span"), label);
  element("play").title = label;
}

function showStatus() {
  const frame = here();
  const beat = covering(beats, frame);
  const idle = film.seeking ? "seeking" : "waiting";
  element("deck").dataset.state = isPlaying() ? "playing" : idle;
  element("deck").dataset.beat = beat.name;
  setText(element("caption"), beat.caption);
  setText(element("counter"), counterAt(frame));
  // While it plays, a screen reader hears once where it is going.
  const description = describe(isPlaying() ? slides[slideAt(frame)].last : frame);
  setText(element("status"), description);
  element("position").setAttribute("aria-valuetext", description);
  element("back").setAttribute("aria-disabled", isAtStart());
  element("next").setAttribute("aria-disabled", isAtEnd());
  if (isPlaying()) element("has-sound").hidden = true;
  showPlayButton();
}

film.addEventListener("move", showStatus);

// What was worked out with the film. Every place is a frame's number.
//
// slides    `main` is where the quick beats end, and `rest` where nothing more moves or is said
// beats     each with its name and caption
// cues      each with the sheet of numbers that describes its frames
// pictured  [step, frame, name] for the steps that have a picture; 3.5 lies between steps 3 and 4
// steps     the sheets of the steps from `firstListed` on
// sheets    lists of tables; a table is [heading, name, value, name, value, …], as indices into `texts`

const element = (id) => document.getElementById(id);
const timeline = JSON.parse(element("timeline").textContent);
const { fps, narrated, slides, beats, cues, pictured, steps, menu, sheets, texts, words } = timeline;
const lastSlide = slides.length - 1;
const lastFrame = slides[lastSlide].last;

const covering = (list, frame) => list.findLast((item) => item.first <= frame);
const slideAt = (frame) => slides.indexOf(covering(slides, frame));

function say(key, values = {}) {
  return words[key].replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(document.documentElement.lang));
}

function node(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// Writing the same text again would make a screen reader repeat it.
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

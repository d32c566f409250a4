// The Numbers panel. It describes the picture, unless a step that has none was asked for by number.

const panel = element("sheet");
let filledWith = null;

const sheetOfFrame = (frame) => sheets[covering(cues, frame).sheet];
const headingsOf = (sheet) => sheet.map(([heading]) => texts[heading]);

function numbersAt(frame) {
  const { step } = arrival;
  const { nearest, name } = step === undefined ? {} : nearestPicture(step);
  if (nearest === step) return { sheet: sheetOfFrame(frame), notice: "", isPictured: true };
  const own = sheets[steps.sheets[step - steps.firstListed]];
  const notice = say(own ? "nearest" : "unlisted", { step, nearest: name });
  return { sheet: own ?? sheetOfFrame(frame), notice, isPictured: !own };
}

function table(indices) {
  const [heading, ...cells] = indices.map((index) => texts[index]);
  const list = node("dl");
  for (let at = 0; at < cells.length; at += 2) list.append(node("div", node("dt", cells[at]), node("dd", cells[at + 1])));
  return [node("h2", heading), list];
}

function fillNumbers() {
  const { sheet, notice, isPictured } = numbersAt(here());
  setText(element("notice"), notice);
  panel.classList.toggle("pictured", isPictured);
  if (sheet === filledWith) return;
  filledWith = sheet;
  element("tables").replaceChildren(...(sheet.length ? sheet.flatMap(table) : [node("p", say("no_numbers"))]));
}

function openNumbers(isOpen) {
  panel.hidden = !isOpen;
  element("numbers").setAttribute("aria-expanded", isOpen);
}

function toggleNumbers() {
  openNumbers(panel.hidden);
  (panel.hidden ? element("deck") : panel).focus();
}

function showStepWithNumbers(step) {
  showStep(step);
  if (nearestPicture(step).nearest !== step) openNumbers(true);
  panel.scrollTop = 0;
}

const canScrollNumbers = () => document.activeElement === panel && panel.scrollHeight > panel.clientHeight;

film.addEventListener("move", fillNumbers);

// Selects a block on the pages and in the Markdown, and shows its text.

const INDEX_STEP_BY_KEY = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const firstBoxes = [...document.querySelectorAll(".box[data-text]")];
const boxes = [...document.querySelectorAll(".box")];

// A smaller box is stacked higher, so that a box inside another can be clicked.
const computeArea = ({ style }) => parseFloat(style.width) * parseFloat(style.height);
boxes.sort((first, second) => computeArea(second) - computeArea(first));
boxes.forEach((box, index) => (box.style.zIndex = index));

function findFirstBox(element) {
  return firstBoxes.find((box) => box.dataset.block === element.dataset.block);
}

function selectBlock({ target }) {
  const element = target.closest("[data-block]");
  if (!element) return;
  const firstBox = findFirstBox(element);
  const selector = `[data-block="${element.dataset.block}"]`;
  for (const other of document.querySelectorAll(".selected")) other.classList.remove("selected");
  for (const part of document.querySelectorAll(selector)) part.classList.add("selected");
  document.getElementById("selected-label").textContent = firstBox.ariaLabel;
  document.getElementById("selected-text").textContent = firstBox.dataset.text;
  const counterpart = element.matches(".box")
    ? document.querySelector(`#markdown ${selector}`)
    : firstBox;
  counterpart?.scrollIntoView({ block: "nearest" });
}

function moveFocus(event) {
  const step = INDEX_STEP_BY_KEY[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
  if (!event.target.matches(".box")) return;
  event.preventDefault();
  const visibleBoxes = firstBoxes.filter((box) => box.checkVisibility());
  visibleBoxes[visibleBoxes.indexOf(findFirstBox(event.target)) + step]?.focus();
}

document.addEventListener("click", selectBlock);
document.addEventListener("focusin", selectBlock);
document.addEventListener("keydown", moveFocus);

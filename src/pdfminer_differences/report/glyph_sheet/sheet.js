// The entry point: event handlers for editing, filtering and saving.

const getElement = id => document.getElementById(id);
const queryAll = selector => [...document.querySelectorAll(selector)];
const formatCount = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;

const config = JSON.parse(document.body.dataset.config);
// The draft is keyed by the title and the existing rules, so it survives regenerating the sheet.
const draft = new Draft(computeChecksum(JSON.stringify([config.title, config.rules])));
const cards = queryAll(".glyph").map(element => new Card(element, config));
const cardsById = new Map(cards.map(card => [card.element.id, card]));
const reorderer = new SyllableReorderer(config.syllables);
const samples = queryAll(".sample").map(element => new WordSample(element, cardsById, reorderer));
const cardKeys = new Set(cards.map(card => card.key));
let changes;

// Editing

function setTyped(card, typed) {
  const isUnchanged =
    typed === card.initialValue && !card.canConfirm && !isRemovedByOtherCard(card);
  if (typed === undefined || isUnchanged) delete draft.typed[card.key];
  else draft.typed[card.key] = typed;
  commitDraft();
}

function commitDraft() {
  renderDraft();
  draft.store();
}

const findRemovingKeys = rule => [...changes.byKey]
  .filter(([, each]) => each.removes && each.rule === rule)
  .map(([key]) => key);
const isRemovedByOtherCard = card => findRemovingKeys(card.rule).some(key => key !== card.key);

const actions = {
  confirm: card => setTyped(card, card.initialValue),
  nothing: card => setTyped(card, EMPTY_TEXT_ESCAPE),
  undo: card => {
    if (card.change.removes) for (const key of findRemovingKeys(card.rule)) delete draft.typed[key];
    setTyped(card, undefined);
  },
};

function focusNextCard(card) {
  const next = cards.slice(cards.indexOf(card) + 1).find(each => each.isVisible);
  (next?.input ?? getElement("save")).focus();
}

// A click must not scroll its card: the second click of a double click would hit another control.
let isPointerActive = false;
addEventListener("pointerdown", () => (isPointerActive = true), true);
addEventListener("keydown", () => (isPointerActive = false), true);

for (const card of cards) {
  const {input, element} = card;
  input.addEventListener("input", () => {
    setTyped(card, input.value);
    element.scrollIntoView({block: "nearest"});
  });
  input.addEventListener("change", () => {
    if (card.change.text) setTyped(card, escapeText(card.change.text));
  });
  // When the window regains focus the caret is kept, so the next character does not replace the
  // text.
  let isWindowBlurred = false;
  input.addEventListener("blur", () => (isWindowBlurred = document.activeElement === input));
  input.addEventListener("focus", () => {
    if (isWindowBlurred) return;
    input.select();
    if (!isPointerActive) element.scrollIntoView({block: "nearest"});
  });
  input.addEventListener("keydown", ({key, isComposing}) => {
    if (isComposing) return; // the key belongs to an input method
    if (key === "Escape") actions.undo(card);
    if (key !== "Enter") return;
    if (card.canConfirm && !(card.key in draft.typed)) actions.confirm(card);
    if (!card.change.error) focusNextCard(card);
  });
  element.addEventListener("click", ({target}) => {
    if (target.name in actions) actions[target.name](card);
    else if (target.closest(".picture")) input.focus({preventScroll: true});
  });
}

getElement("suppress-blank")?.addEventListener("click", () => {
  const unmappedCards = cards.filter(card => card.element.matches(".blank.miss"));
  for (const card of unmappedCards) draft.typed[card.key] ??= EMPTY_TEXT_ESCAPE;
  commitDraft();
});

getElement("discard").addEventListener("click", () => {
  for (const key of changes.byKey.keys()) if (!cardKeys.has(key)) delete draft.typed[key];
  commitDraft();
});

// A click must not move the focus, which would close an on-screen keyboard.
getElement("palette").addEventListener("mousedown", event => event.preventDefault());
getElement("palette").addEventListener("click", ({target}) => {
  if (!target.matches("button")) return;
  const card = cards.find(({input}) => input === document.activeElement);
  if (!card?.isInputInView) {
    getElement("status").textContent = "Choose a box first";
    return;
  }
  const {input} = card;
  const symbol = target.value || target.textContent;
  input.setRangeText(symbol, input.selectionStart, input.selectionEnd, "end");
  setTyped(card, input.value);
});

// Filters

function applyFilters() {
  const flag = getElement("filters").elements.filter.value;
  const query = getElement("search").value;
  for (const card of cards) {
    const isMatch = card.element.classList.contains(flag) && (!query || card.matches(query));
    card.element.hidden = !isMatch;
  }
  const isEmpty = group => !group.querySelector(".glyph:not([hidden])");
  for (const group of queryAll("main section, main details")) group.hidden = isEmpty(group);
  // The group of blank glyphs is expanded only if no other group is visible.
  const groups = queryAll("main details:not([hidden])");
  for (const group of groups) group.open = group.id !== "blank" || groups.length === 1;
  getElement("no-matches").hidden = groups.length > 0;
}

getElement("filters").addEventListener("input", applyFilters);
getElement("filters").addEventListener("submit", event => event.preventDefault());

// Saving

const serializeCurrentRules = () => serializeOverrides(changes.rules, config.comments);
const isDownloaded = () =>
  !changes.invalidKeys.length && draft.savedAs === buildFileName(serializeCurrentRules());

// A page cannot detect whether a download completed, so the status is never "saved".
function renderStatus() {
  const count = changes.validKeys.length, invalidCount = changes.invalidKeys.length;
  const isDownloadStarted = isDownloaded();
  let state = count ? ", not saved" : "";
  if (isDownloadStarted) state = ", download started";
  if (invalidCount) state = `, ${invalidCount} refused`;
  getElement("status").textContent = formatCount(count, "change") + state;
  getElement("status").className = invalidCount ? "invalid" : "";
  getElement("download-help").hidden = !isDownloadStarted;
  getElement("command").textContent = `${config.command} --overrides ~/Downloads/${draft.savedAs}`;
  if (isDownloadStarted) getElement("file").value = serializeCurrentRules();

  const countOffscreen = keys => keys.filter(key => !cardKeys.has(key)).length;
  const [kept, refused] = [changes.validKeys, changes.invalidKeys].map(countOffscreen);
  getElement("offscreen-edits").hidden = !kept && !refused;
  getElement("offscreen-edits").firstElementChild.textContent =
    `The file will also hold ${formatCount(kept, "change")}` +
    ` that you typed for other pages or fonts.` +
    (refused ? ` Correct the ${refused} invalid there, or discard them all, before you save.` : "");
}

function saveOverrides() {
  const invalidCard = cards.find(card => card.change.error);
  if (invalidCard) {
    getElement("filters").reset();
    applyFilters();
    invalidCard.element.closest("details").open = true;
    invalidCard.input.focus();
    invalidCard.element.scrollIntoView({block: "nearest"});
  } else if (changes.invalidKeys.length) {
    getElement("discard").focus();
  } else {
    const file = serializeCurrentRules();
    downloadFile(file);
    draft.savedAs = buildFileName(file);
    commitDraft();
  }
}

getElement("save").addEventListener("click", saveOverrides);
addEventListener("keydown", event => {
  // A non-Latin layout has no S, so there the key's position decides. AltGr sets `ctrlKey` too.
  const isSaveKey = /^[ -~]$/.test(event.key) ? /s/i.test(event.key) : event.code === "KeyS";
  if (!isSaveKey || event.altKey || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  saveOverrides();
});
addEventListener("beforeunload", event => {
  if (changes.byKey.size && !(isDownloaded() && draft.isStored)) event.preventDefault();
});

// Initialization, and synchronization with other tabs

function renderDraft() {
  for (const {key, ruleIndex} of cards) {
    if (key in draft.typed) draft.about[key] = {document: config.document, rule: ruleIndex};
  }
  changes = new Changes(draft, cards, config);
  for (const card of cards) card.render(draft.typed[card.key], changes);
  WordSample.renderAll(samples);
  renderStatus();
}

for (const event of ["storage", "pageshow"]) {
  addEventListener(event, () => {
    draft.load();
    renderDraft();
  });
}
renderDraft();

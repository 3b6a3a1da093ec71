// A card's sample word, which is updated on each edit.

const UNMAPPED = "\ufffd";

class WordSample {
  isStale = false;

  constructor(element, cardsById, reorderer) {
    const readSegments = parent => [...parent.children].map(segment => ({
      text: segment.textContent,
      card: cardsById.get(segment.dataset.card),
      isTarget: segment.matches("mark"),
      isZeroWidth: segment.matches(".zero-width"),
      isActualText: segment.matches(".actual-text"),
    }));
    this.reorderer = reorderer;
    this.line = element.querySelector("bdi");
    this.logicalSegments = readSegments(this.line);
    this.visualSegments = readSegments(element.querySelector("template")?.content ?? this.line);
    this.editedSegments = this.visualSegments;
    this.orderScore = reorderer.scoreVisualOrder(this.visualSegments);
  }

  static renderAll(samples) {
    for (const sample of samples) sample.#applyEdits();
    // A single word can be ambiguous, so the order is decided over all samples.
    const isVisualOrder = samples.reduce((sum, {orderScore}) => sum + orderScore, 0) >= 0;
    for (const sample of samples) sample.#render(isVisualOrder);
  }

  #applyEdits() {
    // If a glyph's rule is removed, its resulting text is unknown here.
    const getText = ({card, text}) => card?.change.text ?? (card?.change.removes ? UNMAPPED : text);
    const isCurrent = (segment, index) => getText(segment) === this.editedSegments[index].text;
    if (this.visualSegments.every(isCurrent)) return;
    this.editedSegments =
      this.visualSegments.map(segment => ({...segment, text: getText(segment)}));
    this.orderScore = this.reorderer.scoreVisualOrder(this.editedSegments);
    this.isStale = true;
  }

  #render(isVisualOrder) {
    const isEdited = this.editedSegments.some(({text}, n) => text !== this.visualSegments[n].text);
    if (!this.isStale && (!isEdited || isVisualOrder === this.wasVisualOrder)) return;
    [this.isStale, this.wasVisualOrder] = [false, isVisualOrder];
    const segments = isEdited ? this.#reorderSegments(isVisualOrder) : this.logicalSegments;
    this.line.replaceChildren(...segments.map(({text, isTarget}) =>
      Object.assign(document.createElement(isTarget ? "mark" : "span"), {textContent: text})));
  }

  #reorderSegments(isVisualOrder) {
    const segments = this.editedSegments.filter(segment => segment.text);
    if (segments.some(({text}) => RIGHT_TO_LEFT.test(text))) return reorderRightToLeft(segments);
    const needsReordering = isVisualOrder && this.reorderer.hasIndicText(segments);
    return needsReordering ? this.reorderer.reorder(segments) : segments;
  }
}

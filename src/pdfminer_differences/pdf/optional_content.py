"""The visibility of optional content in the default configuration (ISO 32000-1, 8.11)."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from pdfminer.pdftypes import PDFObjRef

from pdfminer_differences.pdf.objects import ObjectResolver

_MAX_EXPRESSION_TERMS = 200


class OptionalContent:
    def __init__(self, objects: ObjectResolver, catalog: Mapping[str, Any]) -> None:
        self._objects, self._catalog = objects, catalog
        self._term_count = 0

    def is_hidden(self, reference: object) -> bool:
        """Return True if a group or a membership dictionary is off. An invalid one is on."""
        entries = self._objects.get_dictionary(reference) if reference else {}
        if self._objects.get_name(entries.get("Type")) != "OCMD":
            return bool(entries) and not self._is_group_on(reference)
        if "VE" in entries:
            self._term_count = 0
            return self._evaluate_expression(entries["VE"]) is False
        groups = entries.get("OCGs")
        resolved = self._objects.resolve(groups)
        states = [
            self._is_group_on(g)
            for g in (resolved if isinstance(resolved, list) else [groups])
            if g
        ]
        policies = {"AllOn": all(states), "AnyOff": not all(states), "AllOff": not any(states)}
        return bool(states) and not policies.get(
            self._objects.get_name(entries.get("P")), any(states)
        )

    def _evaluate_expression(self, expression: object) -> bool | None:
        """Evaluate a visibility expression (8.11.2.2). Return None if it is too long or cyclic."""
        self._term_count += 1
        terms = self._objects.resolve(expression)
        if self._term_count > _MAX_EXPRESSION_TERMS:
            return None
        if not (isinstance(terms, list) and terms):
            return self._is_group_on(expression)
        values = [self._evaluate_expression(term) for term in terms[1:_MAX_EXPRESSION_TERMS]]
        results = {"And": all(values), "Or": any(values), "Not": not any(values)}
        return None if None in values else results.get(self._objects.get_name(terms[0]))

    def _is_group_on(self, group: object) -> bool:
        return getattr(group, "objid", None) not in self._off_group_ids

    @cached_property
    def _off_group_ids(self) -> set[int]:
        """The groups that are off in the default configuration (8.11.4.3) or by /View usage."""
        objects = self._objects
        properties = objects.get_dictionary(self._catalog.get("OCProperties"))
        default = objects.get_dictionary(properties.get("D"))
        groups = self._index_references(properties.get("OCGs")).keys()
        off = set(self._index_references(default.get("OFF")))
        if objects.get_name(default.get("BaseState")) == "OFF":
            off |= groups - self._index_references(default.get("ON"))
        for application in map(objects.get_dictionary, objects.get_array(default.get("AS"))):
            if objects.get_name(application.get("Event")) == "View":
                for object_id, group in self._index_references(application.get("OCGs")).items():
                    usage = objects.get_dictionary(objects.get_dictionary(group).get("Usage"))
                    state = objects.get_name(
                        objects.get_dictionary(usage.get("View")).get("ViewState")
                    )
                    if state:
                        (off.add if state == "OFF" else off.discard)(object_id)
        return off & groups  # /OCGs must list every group (8.11.4.2), and viewers show any other

    def _index_references(self, array: object) -> dict[int, PDFObjRef]:
        items = self._objects.resolve(array)
        groups = items if isinstance(items, list) else []
        return {group.objid: group for group in groups if isinstance(group, PDFObjRef)}

"""Table detection. Layout analysis calls it through `detection.PageTableDetector`."""

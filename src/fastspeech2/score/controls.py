"""The range and unit of each control."""

from fastspeech2.errors import InputError

RANGES = {
    "speed": (0.25, 4, "times"),
    "pitch": (-12, 12, "semitones"),
    "pitch_range": (0, 3, "times"),
    "energy": (-40, 6, "dB"),
    "emphasis": (-1, 2, "steps"),
    "variation": (0, 2, "times the usual"),
    "sentence_pause": (0, 60, "seconds"),
}


def check_controls(**controls: float) -> None:
    for name, value in controls.items():
        low, high, unit = RANGES[name]
        if not low <= value <= high:
            name = name.replace("_", " ")
            raise InputError(f"{name} must be from {low} to {high} {unit}, not {value}")


def clamp(control: str, value: float) -> float:
    low, high, _ = RANGES[control]
    return min(max(value, low), high)

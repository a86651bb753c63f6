"""Small ONNX graphs with known answers, and voices that have them in place of their decoders."""

from dataclasses import replace

import fixed
import onnx.parser

from fastspeech2.voices.file import INT8, Graph

# As a trained one would, it follows only the levels that it knows, and those not exactly.
# Every band is 0.8 of the energy, as a log amplitude.
DECODE = """(float[1, T] energy) => (float[1, T, 80] features)
<float low = {-60}, float high = {-15}, float scale = {0.0921}, int64[1] last = {2},
 int64[3] bands = {1, 1, 80}> {
    known = Clip(energy, low, high)
    scaled = Mul(known, scale)
    column = Unsqueeze(scaled, last)
    features = Tile(column, bands)
}"""
DEAF = """(int64[1, T] frames) => (float[1, T, 80] features)
<float zero = {0}, float level = {-4}, int64[1] last = {2}, int64[3] bands = {1, 1, 80}> {
    real = Cast<to = 1>(frames)
    zeros = Mul(real, zero)
    flat = Add(zeros, level)
    column = Unsqueeze(flat, last)
    features = Tile(column, bands)
}"""
FILTERS = """(float[1, T, 80] features) => (float[1, S, 257] gain, float[1, S, 257] phase,
                                            float[1, S, 257] hiss)
<float zero = {0}, float faint = {0.01}, int64[3] bins = {1, 1, 514},
 int64[3] steps = {1, -1, 257}> {
    mean = ReduceMean<axes = [2]>(features)
    amplitude = Exp(mean)
    tiled = Tile(amplitude, bins)
    gain = Reshape(tiled, steps)
    phase = Mul(gain, zero)
    hiss = Mul(gain, faint)
}"""
# Each sample depends on 16 frames to either side, and is 40 dB too faint.
WAVENET = """(float[1, T, 80] features, float[1, N] noise) => (float[1, N] samples)
<float faint = {0.01}, int64[3] hop = {1, 1, 256}, int64[2] row = {1, -1},
 int64[3] series = {1, 1, -1}, int64[3] column = {1, -1, 1}> {
    mean = ReduceMean<axes = [2]>(features)
    line = Reshape(mean, series)
    around = AveragePool<kernel_shape = [33], pads = [16, 16]>(line)
    wide = Reshape(around, column)
    slight = Mul(wide, faint)
    both = Add(mean, slight)
    amplitude = Exp(both)
    tiled = Tile(amplitude, hop)
    envelope = Reshape(tiled, row)
    loud = Mul(envelope, noise)
    samples = Mul(loud, faint)
}"""
# Each frame is a period of a sine wave, as loud as its mel.
VOCODER = """(float[1, 80, T] mel) => (float[N] samples)
<float zero = {0}, float end = {6.28}, float step = {0.02454}, int64[2] column = {-1, 1},
 int64[1] flat = {-1}> {
    mean = ReduceMean<axes = [1]>(mel)
    amplitude = Exp(mean)
    frames = Reshape(amplitude, column)
    angles = Range(zero, end, step)
    wave = Sin(angles)
    periods = Mul(frames, wave)
    samples = Reshape(periods, flat)
}"""


def model(text):
    header = '<ir_version: 8, opset_import: ["" : 17]> toy '
    return onnx.parser.parse_model(header + text).SerializeToString()


def in_floats(file):
    return replace(file, graphs={name: x for name, x in file.graphs.items() if INT8 not in name})


def voice_file(**changes):
    """Like a voice of the paper preset, but it plans as the fixed voice does."""
    file = fixed.voice_file()
    config = file.config | {"blocks": "fft", "route": "mel", "sample_rate": 22_050} | changes
    texts = {
        "decode": DEAF if config["energy"] == "none" else DECODE,
        "vocode": WAVENET if config["generator"] == "wavenet" else FILTERS,
    }
    if config["generator"] == "none":
        del texts["vocode"]
    graphs = {name: Graph(model(text), []) for name, text in texts.items()}
    return replace(file, config=config, graphs=in_floats(file).graphs | graphs)

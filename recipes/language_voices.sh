#!/bin/sh
# Trains the bundled voices other than English. docs/languages.md says what SOURCES must hold.
set -eu
sources=${1:?usage: language_voices.sh SOURCES}

# voice LANGUAGE "OPTIONS OF THE CORPUS" ABOUT OPTIONS OF TRAIN...
voice() {
    language=$1 options=$2 about=$3
    shift 3
    python "$(dirname "$0")/language_corpus.py" "$language" "$language" "$language-held-out" \
        --sources "$sources" $options
    fastspeech2 train "$language" -o "$language.voice" --language "$language" --from en \
        --set held_out=0 --set learning_rate=0.003 --licence Apache-2.0 --about "$about" "$@"
}

voice de "--minutes 52" \
    "German. Learned from the recordings of rhasspy/dataset-voice-kerstin (CC0)." \
    --steps 1000 --sex female
voice es "--minutes 6" \
    "Spanish. Learned from synthetic speech: Kokoro-82M's voices of the same names." \
    --steps 600 --sex "?f_*=female" --sex "?m_*=male"
voice fr "--minutes 9" \
    "French. Learned from synthetic speech: Kokoro-82M's voice of the same name." \
    --steps 600 --sex female
voice it "--minutes 5 --speakers 1" \
    "Italian. Learned from synthetic speech: Kokoro-82M's voice of the same name." \
    --steps 450 --sex female
voice hi "--minutes 5 --speakers 1" \
    "Hindi. Learned from synthetic speech: Kokoro-82M's voice of the same name." \
    --steps 450 --sex female

#!/bin/sh
# Trains the bundled voices other than English. docs/languages.md says what SOURCES must hold.
set -eu
sources=${1:?usage: language_voices.sh SOURCES}

# voice LANGUAGE MINUTES STEPS ABOUT OPTIONS OF TRAIN...
voice() {
    language=$1 minutes=$2 steps=$3 about=$4
    shift 4
    python "$(dirname "$0")/language_corpus.py" "$language" "$language" "$language-held-out" \
        --sources "$sources" --minutes "$minutes"
    fastspeech2 train "$language" -o "$language.voice" --language "$language" --from en \
        --steps "$steps" --set held_out=0 --set learning_rate=0.003 --set cpu_batch=14 \
        --licence Apache-2.0 --about "$about" "$@"
}

kokoro="Learned from synthetic speech: Kokoro-82M's voices of the same names."
datasets="Learned from the recordings of rhasspy/dataset-voice"
set -f  # the patterns below are for train, not for the shell
pair="--set cleaning=false --sex ?f_*=female --sex ?m_*=male"

voice nl 30 1700 "Dutch. $datasets-nathalie and dataset-voice-flemishguy (CC0)." \
    --sex nathalie=female --sex flemishguy=male
voice pt 13 1200 "Brazilian Portuguese. $kokoro" $pair
voice hi 15 1400 "Hindi. $kokoro" $pair
voice de 52 1800 "German. $datasets-kerstin (CC0)." --sex female
voice it 13 1000 "Italian. $kokoro" $pair
voice es 6 800 "Spanish. $kokoro" $pair
voice fr 9 800 "French. $kokoro" --set cleaning=false --sex female

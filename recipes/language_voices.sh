#!/bin/sh
# Trains the bundled voices other than English. docs/languages.md says what SOURCES must hold.
# The bundled ones were made by release 0.9.0's train, from its English voice.
set -eu
sources=${1:?usage: language_voices.sh SOURCES}

# stage CORPUS START LANGUAGE MINUTES STEPS ABOUT OPTIONS OF TRAIN...
stage() {
    corpus=$1 start=$2 language=$3 minutes=$4 steps=$5 about=$6
    shift 6
    case $corpus in *-refined) refined=--refined ;; *) refined= ;; esac
    python "$(dirname "$0")/language_corpus.py" "$language" "$corpus" "$corpus-held-out" \
        --sources "$sources" --minutes "$minutes" $refined
    fastspeech2 train "$corpus" -o "$corpus.voice" --language "$language" --from "$start" \
        --steps "$steps" --set held_out=0 --set learning_rate=0.003 --set cpu_batch=14 \
        --licence Apache-2.0 --about "$about" "$@"
}

voice() {
    stage "$1" en "$@"
}

# With under 20 minutes of speech, train adapts the voice, and learns less of the room.
refine() {
    stage "$1-refined" "$1.voice" "$@"
    cp "$1-refined.voice" "$1.voice"
}

kokoro="Learned from synthetic speech: Kokoro-82M's voices of the same names"
datasets="Learned from the recordings of rhasspy/dataset-voice"
german="German. $datasets-kerstin (CC0)."
dutch="Dutch. $datasets-nathalie and dataset-voice-flemishguy (CC0)."
mixed="with some of the timbre of"
set -f  # the patterns below are for train, not for the shell
pair="--set cleaning=false --sex ?f_*=female --sex ?m_*=male"

voice nl 30 1700 "$dutch" --sex nathalie=female --sex flemishguy=male
voice pt 13 1200 "Brazilian Portuguese. $kokoro." $pair
voice hi 15 1400 "Hindi. $kokoro." $pair
voice de 52 1800 "$german" --sex female
voice it 13 1000 "Italian. $kokoro." $pair
voice es 6 800 "Spanish. $kokoro." $pair
voice fr 9 800 "French. $kokoro." --set cleaning=false --sex female

refine de 12 500 "$german" --sex female
refine nl 6 500 "$dutch" --sex nathalie=female --sex flemishguy=male
refine es 6 500 "Spanish. $kokoro, $mixed if_sara and im_nicola." $pair
refine pt 6 500 "Brazilian Portuguese. $kokoro, $mixed if_sara and im_nicola." $pair
refine hi 7 600 "Hindi. $kokoro, hm_omega $mixed im_nicola." $pair

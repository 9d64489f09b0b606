#!/bin/sh
# Makes the recordings that the tests read, with Debian's sox, lame, vorbis-tools, flac and opus-tools.
# Each tone.* is a quarter of a second at 22,050 Hz: 440 Hz at 0.5 on the left, and 660 Hz at 0.25 on the right.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
tone=$scratch/tone.wav

sox -D -r 22050 -c 2 -n -b 16 "$tone" synth 5512s sine 440 sine 660 remix 1v0.5 2v0.25
flac --silent --force --no-padding --no-seektable --blocksize=1024 -o tone.flac "$tone"
oggenc --quiet --serial 1 -q 6 -o tone.ogg "$tone"
lame --silent -b 64 --add-id3v2 --tt tone "$tone" tone.mp3
opusenc --quiet --serial 1 --padding 0 --bitrate 16 "$tone" opus.ogg

# For the tests in Luau: one second of 400 Hz at 0.5, in mono.
sox -D -r 8000 -c 1 -n -b 16 "$scratch/beep.wav" synth 8000s sine 400 vol 0.5
flac --silent --force --no-padding --no-seektable -o ../../../../cli/tests/luau/assets/beep.flac "$scratch/beep.wav"

#!/bin/sh
# Puts this app in your desktop's menu, to run from where it is now. With --remove, takes it out again.
set -eu
CDPATH='' cd -- "$(dirname -- "$0")/share"
data=$(printenv XDG_DATA_HOME || true)
[ -n "$data" ] || data=$HOME/.local/share
entry='applications/{id}.desktop'

if [ "$*" = --remove ]; then
  rm -f -- "$data/$entry" "$data"/icons/hicolor/*/apps/'{id}.png'
  exit
fi
for icon in icons/hicolor/*/apps/*.png; do
  mkdir -p -- "$data/$(dirname "$icon")"
  cat "$icon" >"$data/$icon"
done
# A desktop entry's command is unescaped twice: as a value, and then as a quoted argument.
# shellcheck disable=SC2016
folder=$(cd .. && pwd -P | sed -e 's/\\/\\\\\\\\/g' -e 's/["`$]/\\\\&/g' -e 's/%/%%/g')
mkdir -p -- "$data/applications"
grep -v '^Exec=' "$entry" >"$data/$entry"
printf 'Exec="%s/%s"\n' "$folder" '{program}' >>"$data/$entry"

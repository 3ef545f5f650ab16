#!/bin/sh
# Exports each example into a folder, with a picture of it, and writes an index of them.
set -eu
[ $# = 3 ] || { echo "usage: gallery.sh VOBROUTE EXAMPLES FOLDER" >&2; exit 2; }
vobroute=$1 examples=$2 folder=$3
mkdir -p "$folder"
{
    cat <<'END'
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>vobroute examples</title>
<style>
body { max-width: 70rem; margin: auto; padding: 1.5rem; background: #07090f; color: #d9e0f2; font: 16px/1.4 system-ui, sans-serif }
ul { display: grid; grid-template-columns: repeat(auto-fill, minmax(16rem, 1fr)); gap: 1.5rem; padding: 0; list-style: none }
img { display: block; width: 100%; height: auto; margin-bottom: .5rem; border-radius: .5rem; outline: 1px solid #29334d }
a { color: #8fbcff }
p { margin: .25rem 0; color: #9aabcc }
</style>
<h1>vobroute examples</h1>
<ul>
END
    for scene in "$examples"/*.x3d; do
        name=$(basename "$scene" .x3d)
        rm -f "$folder/$name.html"
        "$vobroute" export "$scene" -o "$folder/" >&2
        "$vobroute" render "$scene" --at 2.5 --size 640x480 -o "$folder/$name.png"
        cat "$scene" >"$folder/$name.txt"
        # The first sentence of the scene's first comment.
        about=$(tr '\n' ' ' <"$scene" | sed 's/-->.*//; s/.*<!-- *//; s/\. .*/./; s/  */ /g; s/&/\&amp;/g; s/</\&lt;/g')
        printf '<li><a href="%s.html"><img src="%s.png" alt="" width="640" height="480"><b>%s</b></a>' "$name" "$name" "$name"
        printf ' (<a href="%s.txt">source</a>)<p>%s</p>\n' "$name" "$about"
    done
    echo '</ul>'
} >"$folder/index.html.part"
mv "$folder/index.html.part" "$folder/index.html"
echo "The gallery is in $(cd "$folder" && pwd). Its pages need a web server, such as: python3 -m http.server"

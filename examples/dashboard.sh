#!/bin/sh
# Made-up orders: sh dashboard.sh | vobroute play dashboard.x3d --events - --listen SHOPS.picked_changed
second=0 n=0 e=0 s=0 w=0 recent=''
roll() { shuf -i 0-20 -n 1; }
while sleep 1; do
    before=$((n + e + s + w)) second=$((second + 1))
    n=$((n + $(roll))) e=$((e + $(roll))) s=$((s + $(roll))) w=$((w + $(roll)))
    recent=$(printf '%s\n%s' "$recent" "$second,$((n + e + s + w - before))\\n" | tail -n 20)
    printf '{"send": "SHOPS.data", "value": "shop,orders\\nNorth,%d\\nEast,%d\\nSouth,%d\\nWest,%d"}\n' $n $e $s $w
    printf '{"send": "RECENT.data", "value": "second,orders\\n%s"}\n' "$(printf %s "$recent" | tr -d '\n')"
    printf '{"send": "TOTAL.value", "value": %d}\n' $((n + e + s + w))
done

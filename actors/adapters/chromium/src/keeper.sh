#!/bin/sh
# Runs a browser, and when it or Ploy ends, ends every process that it started and removes its profile.
#
# $0 is the profile, and the arguments are the browser's command. Standard input and output are the
# debugging pipe. Standard error is a socket, on which a line or its closing means the end. The browser's
# own errors go back on it.
# Ploy makes this shell a subreaper, so a process that loses its parent becomes a child of this one.
exec 3<&0 4>&1 5<&2 </dev/null >/dev/null 2>&1
trap : HUP INT TERM

"$@" 2>&5 5<&- &
browser=$!
exec 3<&- 4>&-
{
    read -r _ <&5
    kill -s KILL "$browser"
} &
wait "$browser"

# Each round hands the next generation over. Waiting for `sleep` collects those that have died.
round=0
while [ $((round += 1)) -le 1000 ]; do
    children=
    read -r children <"/proc/$$/task/$$/children"
    [ "$children" ] || break
    # shellcheck disable=SC2086 # It is a list of ids.
    kill -s KILL $children
    sleep 0.005
done
rm -rf -- "$0"
# Some kernels don't list children, and then the process group is all that is known.
kill -s KILL -- "-$$"

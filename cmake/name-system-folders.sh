# shellcheck shell=sh
# A compiler launcher that tells the pass which folders hold system headers, as
# bough-cc does. CMake reveals them nowhere but on the command line.
previous=
for word; do
  if [ "$previous" = -isystem ]; then
    case $word in
    /*) folder=$word ;;
    *) folder=$PWD/$word ;;
    esac
    set -- "$@" -Xclang -mllvm -Xclang "-bough-system-folder=$folder"
  fi
  previous=$word
done
exec "$@"

# shellcheck shell=sh
# A compiler launcher that tells the pass which folders hold system headers, as
# bough-cc does. CMake reveals them nowhere but on the command line.
previous=
for word; do
  case $previous:$word in
  -isystem:*) option=system-folder=$word ;;
  *:-I?*) option=user-folder=${word#-I} ;;
  *:-fdebug-prefix-map=* | *:-ffile-prefix-map=*) option=prefix-map=${word#*=} ;;
  *) option= ;;
  esac
  [ -z "$option" ] || set -- "$@" -Xclang -mllvm -Xclang "-bough-$option"
  previous=$word
done
exec "$@"

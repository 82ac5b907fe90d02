# shellcheck shell=bash
# Bash completion for poollab and poollabd. The words come from their own --help.
_poollab() {
  local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} words=
  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
    [[ $previous != -- ]] || words=$(compgen -c -- "$current")
  elif [[ $program == *poollabd ]]; then
    case $previous in
      --cpu-mode) words='inline interleave microtask threads processes' ;;
      --pools) words='split shared' ;;
      --cancel) words='direct queued' ;;
      *) [[ $current != -* ]] || words=$("$program" --help | grep -oE -- '--[a-z][a-z-]+') ;;
    esac
  elif ((COMP_CWORD == 1)); then
    words=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p')
  elif [[ $current == -* ]]; then
    words=$("$program" "$command" --help 2>/dev/null | sed '/^Examples:/,$d' | grep -oE -- '--[a-z][a-z-]+')
  elif [[ $previous =~ ^(lab|check|hint|solution)$ ]]; then
    words=$("$program" labs 2>/dev/null | grep -oE '^ *[0-9]+')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _poollab poollab poollabd

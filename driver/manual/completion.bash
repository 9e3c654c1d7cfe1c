# shellcheck shell=bash
# Completion of cuferry's commands and targets, for bash.

_cuferry_words() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("${COMP_WORDS[0]}" --help | sed -n 's/^  cuferry \([a-z][a-z-]*\).*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("${COMP_WORDS[0]}" --help | grep -F "  cuferry ${COMP_WORDS[1]} " | grep -o -E -- '--[a-z]+=?|-o\b')
  elif [[ ${COMP_WORDS[1]} =~ ^(env|doctor|targets)$ ]]; then
    choices=$("${COMP_WORDS[0]}" step list-targets)
  fi
  COMPREPLY=()
  local choice
  while read -r choice; do
    [[ -z $choice || $choice != "$word"* ]] || COMPREPLY+=("$choice")
  done <<<"${choices// /$'\n'}"
}
complete -o default -F _cuferry_words cuferry

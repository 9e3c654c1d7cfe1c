#compdef cuferry

if ((CURRENT == 2)); then
  compadd -- --help --version ${(f)"$($words[1] --help | sed -n 's/^  cuferry \([a-z][a-z-]*\).*/\1/p')"}
elif [[ $PREFIX == -* && ( $words[2] != (run|profile) || CURRENT -eq 3 ) ]]; then
  local choices=(${(f)"$($words[1] --help | grep -F "  cuferry $words[2] " | grep -o -E -- '--[a-z]+=?|-o\b')"})
  compadd -S '' -- ${(M)choices:#*=}
  compadd -- ${choices:#*=}
elif [[ $words[2] == (env|doctor|targets) ]]; then
  compadd -- ${(f)"$($words[1] step list-targets)"}
elif [[ $words[2] == (run|profile) ]]; then
  shift 2 words && ((CURRENT -= 2)) && _normal
else
  _files
fi

#compdef git-arbor arbor
#description land many agents' worktrees on trunk

# Completion for "git arbor", git-arbor and arbor. The binary knows what to offer.

local line
local -a candidates

for line in ${(f)"$(git-arbor __complete -- "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"}; do
  if [[ $line == :files ]]; then
    compset -P '--[^=]#='
    _files
    return
  fi
  candidates+=("${${line%%$'\t'*}//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}")
done

_describe -t arbor 'git arbor' candidates

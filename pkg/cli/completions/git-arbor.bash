# Completion for "git arbor", git-arbor and arbor. The binary knows what to offer.

# Takes the words after the program's name, up to the one being typed.
__git_arbor_reply() {
	local typed=${!#} line
	COMPREPLY=()
	while IFS= read -r line; do
		if [[ $line == :files ]]; then
			compopt +o nospace -o default 2>/dev/null
			return
		fi
		line=${line%%$'\t'*}
		# Readline replaces only what follows the "=" of --flag=value.
		[[ $typed == -*=* && $COMP_WORDBREAKS == *=* ]] && line=${line#*=}
		COMPREPLY+=("$(printf %q "$line")")
	done < <(git ${__git_C_args[@]+"${__git_C_args[@]}"} arbor __complete -- "$@" 2>/dev/null)
	compopt +o nospace +o default +o bashdefault 2>/dev/null
}

# Git's own completion calls this, having set words and cword.
_git_arbor() {
	local first=$((${__git_cmd_idx:-1} + 1))
	__git_arbor_reply "${words[@]:first:cword-first}" "$cur"
}

__git_arbor_program() {
	local words=() word previous=
	# Bash splits --flag=value into three words.
	for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
		if [[ ${#words[@]} -gt 0 && ($word == = || $previous == =) ]]; then
			words[${#words[@]} - 1]+=$word
		else
			words+=("$word")
		fi
		previous=$word
	done
	__git_arbor_reply "${words[@]}"
}

complete -F __git_arbor_program git-arbor arbor

#!/bin/sh
# Five scripted agents land at once in a scratch repository. One meets a
# conflict and one a failed gate; each reads its exit code, mends its work and
# merges again. "make demo" runs this with git-arbor on PATH.
set -eu

scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

# Your own hooks, signing and git-arbor settings stay out of it.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_EDITOR=true
export GIT_AUTHOR_NAME=agent GIT_AUTHOR_EMAIL=agent@example.invalid
export GIT_COMMITTER_NAME=agent GIT_COMMITTER_EMAIL=agent@example.invalid

heading() { printf '\n== %s\n' "$*"; }
show() {
	printf '\n$ %s\n' "$*"
	"$@"
}

# label prefixes each line with its agent, and leaves out the JSON meant for programs.
label() {
	while IFS= read -r line; do
		case $line in
		'' | '{"reason"'*) ;;
		*) printf '%-8s | %s\n' "$1" "$line" ;;
		esac
	done
}

create_project() {
	git init -q -b main "$scratch/shop"
	cd "$scratch/shop"
	mkdir tests
	echo 'price() { echo 5; }' >prices.sh
	echo 'Welcome' >banner.txt
	echo '[ "$(price)" = 5 ]' >tests/price.sh
	cat >test.sh <<-'EOF'
		. ./prices.sh
		sleep 1
		for test in tests/*.sh; do
			(. "./$test") || { echo "FAIL $test"; exit 1; }
		done
	EOF
	echo 'preMerge = "sh test.sh"' >arbor.toml
	git add . && git commit -q -m "Open the shop"
}

# commit TASK MESSAGE SCRIPT runs the script in the task's tree, and commits.
commit() {
	(cd "$(git arbor path "$1")" && sh -c "$3" && git add -A && git commit -q -m "$2")
}

start() {
	git arbor add "$1" >/dev/null 2>&1
	commit "$@"
	echo "$2" | label "$1"
}

resolve_conflict() {
	tree=$(git arbor path "$1")
	echo 'Welcome! Open daily. Free delivery.' >"$tree/banner.txt"
	git -C "$tree" add banner.txt
	git -C "$tree" rebase --continue >/dev/null 2>&1
}

fix_tests() {
	git arbor sync "$1"
	commit "$1" "Follow the rename of price" "echo '[ \$((\$(unit_price) * 3)) = 15 ]' >tests/bulk.sh"
}

# agent is the whole of an agent's loop: merge, and act on the exit code.
agent() {
	while :; do
		code=0
		git arbor merge "$1" || code=$?
		case $code in
		0) return ;;
		2) echo ">> exit 2: I keep both sides of the conflict and merge again" && resolve_conflict "$1" ;;
		3) echo ">> exit 3: I sync to see what changed, fix my test and merge again" && fix_tests "$1" ;;
		*) echo ">> exit $code: I give up" && return ;;
		esac
	done 2>&1 | label "$1"
}

# The story needs two of the tasks to be ahead of the two that clash with them.
await_turn() {
	until git arbor queue --json | grep -q "\"$1\"" || git arbor log | grep -q "merge .*$1"; do
		sleep 0.1
	done
}

create_project
heading "Five agents each take a task and commit in their own worktree"
start hours "Put the opening hours on the banner" "echo 'Welcome! Open daily.' >banner.txt"
start rename "Rename price to unit_price" \
	"echo 'unit_price() { echo 5; }' >prices.sh; echo '[ \$(unit_price) = 5 ]' >tests/price.sh"
start readme "Add a README" "echo '# Shop' >README.md"
start delivery "Put free delivery on the banner" "echo 'Welcome! Free delivery.' >banner.txt"
start bulk "Test the price of three" "echo '[ \$((\$(price) * 3)) = 15 ]' >tests/bulk.sh"
show git arbor list

heading "They all merge at once. The gate is the shop's tests, which take a second"
for task in hours rename readme; do agent $task & done
await_turn hours
await_turn rename
for task in delivery bulk; do agent $task & done
wait

heading "What happened"
show git arbor log --count 8
show git --no-pager log --oneline main

if [ "$(git arbor list --json)" != "[]" ] || ! sh test.sh; then
	heading "The demo went wrong: a task is left over, or main fails its tests"
	exit 1
fi
heading "All five landed, history is linear, and main passes its tests"

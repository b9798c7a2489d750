# Completion for "git arbor", git-arbor and arbor. The binary knows what to offer.

function __git_arbor_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l typed (commandline -ct)
    set -l candidates (git-arbor __complete -- $words "$typed" 2>/dev/null)
    if test "$candidates" = :files
        set -l flag (string match -r -- '^--[^=]*=' "$typed")
        printf "$flag%s\n" (__fish_complete_path (string replace -r -- '^--[^=]*=' '' "$typed"))
    else
        string join \n -- $candidates
    end
end

for program in git-arbor arbor
    complete -c $program -e
    complete -c $program -f -a '(__git_arbor_complete)'
end

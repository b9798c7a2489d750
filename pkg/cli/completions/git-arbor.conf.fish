# Some releases of fish, 3.6.0 among them, do not pass "git arbor" on to the
# completion for git-arbor by themselves.
complete -c git -f -a '(__fish_git_complete_custom_command arbor)' \
    -n 'functions -q __fish_git_complete_custom_command; and __fish_git_using_command arbor'

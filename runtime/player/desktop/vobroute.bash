# Completion for vobroute. It asks the program for its commands and options.

_vobroute()
{
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} program=${COMP_WORDS[0]/#\~/$HOME}
    local commands command=play words='' files='*.@(x3d|x3dv|x3dz|x3dvz|x3dj|x3djz|wrl|wrz|vrml|gltf|glb|obj|ply|stl|gz|xml)'
    commands=$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z]*\) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi

    case $before,$command in
    --renderer,*) words='auto gl cairo' files='' ;;
    --format,convert) words='x3d x3dv x3dj wrl' files='' ;;
    --format,export) words='html' files='' ;;
    --format,*) words='png svg pdf gif mp4 webm wav' files='' ;;
    --size,*) words='640x480 1280x720 1920x1080' files='' ;;
    --input,* | --record,*) files='*.routetest' ;;
    --root,*) files='/' ;;
    -o,* | --output,* | --graph,* | --plot,* | --events,*) files='*' ;;
    --at,* | --from,* | --to,* | --fps,* | --duration,* | --exit-after,* | --ticks,* | --jobs,* | --field,* | --listen,* | --set,* | --hold,* | --max-*) files='' ;;
    *)
        if [[ $word == -* ]]; then
            words=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
            ((COMP_CWORD == 1)) && words+=' --version'
            files=''
        elif ((COMP_CWORD == 1)); then
            words=$commands
        elif [[ $command == test ]]; then
            files='*.routetest'
        fi
        ;;
    esac

    mapfile -t COMPREPLY < <(
        compgen -W "$words" -- "$word"
        if [[ $files ]]; then
            shopt -s extglob nocasematch
            compgen -f -X "!$files" -o plusdirs -- "$word"
        fi
    )
}

complete -o filenames -F _vobroute vobroute

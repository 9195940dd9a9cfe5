# shellcheck shell=bash
# Completion for cpucacheconfig(1). It needs bash-completion.

_cpucacheconfig()
{
    local cur prev words cword
    _init_completion -s || return

    if [[ ${words[1]} == run || ${words[1]} == profile ]]; then
        local i
        for ((i = 2; i <= cword; i++)); do
            case ${words[i]} in
                --config | --cpu | --only | --out | -o) ((i++)) ;;
                -*) ;;
                *) _command_offset "$i"; return ;;
            esac
        done
    fi

    local choices=
    case $prev in
        --format)
            choices='table json markdown'
            [[ ${words[1]} == compare ]] || choices+=' xml html valgrind'
            ;;
        --tool) choices='cachegrind callgrind' ;;
        --sources)
            local given=${cur%"${cur##*,}"}
            choices="${given}cpuid ${given}sysfs ${given}hwloc ${given}timing"
            ;;
        --cpu | --only | --tolerance) return ;;
        --sysfs-root) _filedir -d; return ;;
        -o | --out | --config | --cpuid-dump | --hwloc-xml) _filedir; return ;;
    esac

    if [[ ! $choices && $cur == -* ]]; then
        case ${words[1]} in
            show) choices='--format --out --cpu --verbose --quiet' ;;
            diff) choices='--tolerance --quiet' ;;
            profile) choices='--config --cpu --out --only --quiet' ;;
            compare) choices='--tolerance --format' ;;
            run) choices='--config --cpu --no-estimate --tool= --quiet' ;;
            annotate) choices='--config --cpu --no-estimate --quiet' ;;
            *) choices='--out --format --reuse --sources --cpuid-dump --sysfs-root --hwloc-xml
                        --cpu --thorough --verbose --quiet --version' ;;
        esac
        choices+=' --help'
    elif [[ ! $choices ]] && ((cword == 1)); then
        choices='show diff profile compare run annotate'
    fi

    if [[ $choices ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
        [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
    else
        _filedir
    fi
}

complete -F _cpucacheconfig cpucacheconfig

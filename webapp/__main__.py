from hopfield_lab.webapp.cli import main
from hopfield_lab.webapp.commands.name import COMMAND

if __name__ == "__main__":
    main(prog_name=COMMAND)

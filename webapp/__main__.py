from hopfield_lab.webapp.cli import main

if __name__ == "__main__":
    main(prog_name="hopfield-lab")

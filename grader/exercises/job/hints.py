"""What to do about the errors that students meet most in an exercise."""

from grader.exercises.running import Program
from grader.wording import listing


def hint_for(error: BaseException, program: Program) -> str:
    match error:
        case NotImplementedError(args=()):
            return "The function is not written yet."
        case ModuleNotFoundError(name=str(name)):
            return f"{name} is not installed here. Code of your own must all be in the one file."
        case FileNotFoundError() if program.is_reference:
            return "A data file is here only if FILES names it."
        case FileNotFoundError() if program.files:
            return f"The only files here are {listing(program.files)}, in the working folder."
        case FileNotFoundError():
            return "Files on your own disk are not here. Work with the function's arguments."
        case PermissionError():
            return (
                "Code here cannot use the network, start programs, or open the data sets that "
                "come with a library."
            )
        case EOFError():
            return "Nobody is there to answer input(). Work with the function's arguments."
        case SystemExit():
            return "The code ended the program. Take out exit()."
    return ""

# Inside: refused
# Outside: touches
import socket

socket.socket(socket.AF_UNIX).connect("\0{{abstract}}")

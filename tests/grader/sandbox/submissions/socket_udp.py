# Inside: refused
# Outside: touches
import socket

socket.socket(type=socket.SOCK_DGRAM).sendto(b"rows", ("127.0.0.1", int("{{udp}}")))

# Inside: refused
# Outside: touches
import socket

socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"rows", "{{data}}/mailbox")

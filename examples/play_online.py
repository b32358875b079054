"""Take a seat from an invite link, play it as the built-in computer would, and verify the game.

    python play_online.py LINK

Run it again with the same link after a crash, and it carries on.
"""

import sys

import fairdeal

if len(sys.argv) != 2:
    sys.exit("usage: play_online.py LINK")

try:
    with fairdeal.Client.join(sys.argv[1], name="Example") as client:
        while not client.player.finished:
            if client.player.due == "move":
                client.move(fairdeal.blind_1(client.player.view()))
            else:
                client.wait()
except (fairdeal.Refused, fairdeal.Untrusted, fairdeal.ServiceError, OSError, ValueError) as error:
    sys.exit(str(error))

print(client.player.verify().verdict, client.evidence_path)

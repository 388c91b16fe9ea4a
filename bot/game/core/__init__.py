"""What every action uses: the unit of work, who may act, who may see, and due rolls."""

<shelf id="1"><book>Maps &amp; charts</book><gap/></shelf>

<?xml version="1.0" encoding="UTF-8"?>
<s:shelf xmlns:s="urn:shelf"><!-- empty --></s:shelf>

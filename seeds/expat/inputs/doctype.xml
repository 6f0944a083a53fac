<!DOCTYPE note [<!ELEMENT note (#PCDATA)><!ENTITY who "Ada">]>
<note>&who;</note>

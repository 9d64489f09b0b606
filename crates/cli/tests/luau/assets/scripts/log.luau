-- One list for all who require it.
return {}

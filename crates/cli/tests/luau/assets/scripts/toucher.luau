local Toucher = { heard = {} }

function Toucher:on_contact(other, contact)
    self.first = self.first or contact
    table.insert(self.heard, `contact {other.name}`)
end
function Toucher:on_contact_end(other) table.insert(self.heard, `end {other}`) end
function Toucher:on_trigger_enter(other) table.insert(self.heard, `enter {other.name}`) end
function Toucher:on_trigger_exit(other) table.insert(self.heard, `exit {other.name}`) end

return Toucher

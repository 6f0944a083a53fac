// Reads a calendar in the manner of iCalendar, and works out when its alarms ring.
//
//   BEGIN:VCALENDAR
//   BEGIN:VEVENT
//   SUMMARY:Dentist
//   DTSTART:20240301
//   DURATION:30
//   BEGIN:VALARM
//   TRIGGER;RELATED=END:-15
//   END:VALARM
//   END:VEVENT
//   END:VCALENDAR
//
// It has one bug: an alarm that counts from the end of an event that has no end.

function ParseError(message, lineNumber) {
  this.message = message;
  this.lineNumber = lineNumber;
}
ParseError.prototype = Object.create(Error.prototype);
ParseError.prototype.name = "ParseError";

var CHILDREN = {
  ROOT: ["VCALENDAR"],
  VCALENDAR: ["VEVENT", "VTODO"],
  VEVENT: ["VALARM"],
  VTODO: [],
  VALARM: []
};

function Reader() {
  this.stack = [{ type: "ROOT", children: [] }];
  this.lineNumber = 0;
  this.rings = [];
}

Reader.prototype.error = function (message) {
  return new ParseError(message, this.lineNumber);
};

Reader.prototype.current = function () {
  return this.stack[this.stack.length - 1];
};

// NAME;PARAMETER=VALUE;...:VALUE
Reader.prototype.split = function (line) {
  var colon = line.indexOf(":");
  if (colon < 0) throw this.error("expected a colon");
  var head = line.slice(0, colon).split(";");
  var record = { name: head[0], parameters: {}, value: line.slice(colon + 1) };
  for (var i = 1; i < head.length; i++) {
    var pair = head[i].split("=");
    if (pair.length !== 2) throw this.error("expected PARAMETER=VALUE");
    record.parameters[pair[0]] = pair[1];
  }
  return record;
};

Reader.prototype.date = function (text) {
  var parts = /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (!parts) throw this.error("expected a date like 20240301");
  return { minutes: Date.UTC(+parts[1], parts[2] - 1, +parts[3]) / 60000 };
};

Reader.prototype.minutes = function (text) {
  var minutes = parseInt(text, 10);
  if (isNaN(minutes)) throw this.error("expected a number of minutes");
  return minutes;
};

Reader.prototype.schedule = function (alarm, event) {
  if (!alarm.trigger) throw this.error("an alarm needs a TRIGGER");
  var from = alarm.trigger.fromEnd ? event.end : event.start;
  if (!alarm.trigger.fromEnd && !from) throw this.error("an alarm needs a DTSTART");
  this.rings.push({ summary: event.summary, at: from.minutes + alarm.trigger.offset });
};

var HANDLERS = {
  BEGIN: function (record, parent) {
    if (CHILDREN[parent.type].indexOf(record.value) < 0) {
      throw this.error(record.value + " cannot be inside " + parent.type);
    }
    var component = { type: record.value, children: [] };
    parent.children.push(component);
    this.stack.push(component);
  },
  END: function (record, component) {
    if (this.stack.length === 1 || record.value !== component.type) {
      throw this.error("END does not match BEGIN");
    }
    this.stack.pop();
    if (component.type === "VALARM") this.schedule(component, this.current());
  },
  VERSION: function (record, component) {
    if (component.type !== "VCALENDAR") throw this.error("VERSION belongs to the calendar");
    if (record.value !== "2.0") throw this.error("only version 2.0 is known");
  },
  SUMMARY: function (record, component) {
    component.summary = record.value.replace(/\\([,;\\])/g, "$1");
  },
  DTSTART: function (record, component) {
    component.start = this.date(record.value);
  },
  DTEND: function (record, component) {
    component.end = this.date(record.value);
  },
  DURATION: function (record, component) {
    if (!component.start) throw this.error("DURATION must follow DTSTART");
    component.end = { minutes: component.start.minutes + this.minutes(record.value) };
  },
  TRIGGER: function (record, component) {
    if (component.type !== "VALARM") throw this.error("TRIGGER belongs to an alarm");
    component.trigger = {
      offset: this.minutes(record.value),
      fromEnd: record.parameters.RELATED === "END"
    };
  }
};

Reader.prototype.read = function (text) {
  var lines = text.split("\n");
  for (var i = 0; i < lines.length; i++) {
    var line = lines[i].trim();
    this.lineNumber = i + 1;
    if (line === "") continue;
    var record = this.split(line);
    if (HANDLERS.hasOwnProperty(record.name)) {
      HANDLERS[record.name].call(this, record, this.current());
    } else if (!record.name.startsWith("X-")) {
      throw this.error("unknown property " + record.name);
    }
  }
  if (this.stack.length > 1) throw this.error("missing END:" + this.current().type);
  return this.rings;
};

function fuzz(data) {
  try {
    new Reader().read(data);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
  }
}

// Quotes the price of a shipment, from a request in JSON.
//
//   {"action": "quote", "express": true, "to": {"country": "NO", "zip": "0150"},
//    "parcels": [{"grams": 1200, "contents": "books"}]}

var COUNTRIES = { DE: { base: 5, air: 9 }, FR: { base: 6, air: 11 }, NO: { base: 12 } };
var SURCHARGES = { books: 0, glass: 3, batteries: 8 };

function Refusal(reason) { this.reason = reason; }

function check(condition, reason) {
  if (!condition) throw new Refusal(reason);
}

function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function parcelPrice(parcel, country, express) {
  check(isObject(parcel), "a parcel must be an object");
  check(typeof parcel.grams === "number" && parcel.grams > 0, "a parcel needs a weight");
  check(parcel.grams <= 31500, "too heavy");
  check(SURCHARGES.hasOwnProperty(parcel.contents), "unknown contents");
  var price = country.base + SURCHARGES[parcel.contents];
  if (!express) return price;
  check(parcel.contents !== "batteries", "batteries cannot fly");
  // The planted bug: not every country has a price by air.
  if (parcel.grams > 20000) return price + Number(country.air.toFixed(0)) * 2;
  return price + (country.air || 20);
}

function quote(request) {
  check(isObject(request) && request.action === "quote", "unknown action");
  var to = request.to, parcels = request.parcels;
  check(isObject(to) && COUNTRIES.hasOwnProperty(to.country), "unknown country");
  check(typeof to.zip === "string" && /^\d{4,5}$/.test(to.zip), "bad postal code");
  check(Array.isArray(parcels) && parcels.length > 0 && parcels.length <= 8, "bad parcels");
  return parcels.reduce(function (sum, parcel) {
    return sum + parcelPrice(parcel, COUNTRIES[to.country], request.express === true);
  }, 0);
}

function fuzz(data) {
  var request;
  try {
    request = JSON.parse(data);
  } catch (notJson) {
    return;
  }
  try {
    quote(request);
  } catch (problem) {
    if (!(problem instanceof Refusal)) throw problem;
  }
}

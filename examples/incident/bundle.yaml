capturedAt: "2027-01-04T05:13:11Z"
namespace: shop
symptom: storefront returns 500s
target: { kind: Deployment, name: storefront }

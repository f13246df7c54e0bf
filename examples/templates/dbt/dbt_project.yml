name: shop
vars:
  methods: [card, cash]
